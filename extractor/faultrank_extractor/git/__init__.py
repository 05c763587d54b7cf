"""Every git command that faultrank runs, as named questions."""
