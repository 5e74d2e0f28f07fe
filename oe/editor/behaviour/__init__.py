"""The page for a species' castes and their behaviour maps."""
