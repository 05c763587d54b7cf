"""The commands as functions, which `faultrank` exports."""
