"""The languages that lizard reads for us: functions and files, but no classes or imports."""
