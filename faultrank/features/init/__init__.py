"""`init`: setting the commit hook up."""
