"""Taking hold: climbing, hanging, and reaching for things."""
