"""The report: one model of a project's risk, and the formats in which it is written."""
