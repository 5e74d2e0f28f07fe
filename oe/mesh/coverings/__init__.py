"""What covers a body without affecting its physics: coats, paint, fur, the face, hair and cloth."""
