"""Reading and writing creature files, and the cards that hold one in a picture."""
