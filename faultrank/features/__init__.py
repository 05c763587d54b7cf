"""What faultrank can do. Each takes a workspace and gives one typed result."""
