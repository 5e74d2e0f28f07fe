"""What lies on a body and shapes nothing in its physics: coats, paint, fur, the face, hair and cloth."""
