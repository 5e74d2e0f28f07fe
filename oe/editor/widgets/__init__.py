"""Controls that the panels, the dialogs and the other pages share."""
