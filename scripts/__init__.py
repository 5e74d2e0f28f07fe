"""Scripts that make the manual's pictures and reference pages. Run each as `python -m scripts.NAME`."""
