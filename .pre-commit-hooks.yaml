- id: faultrank
  name: faultrank
  description: Stops a commit that makes a class or function one of the project's most complex.
  entry: faultrank check
  language: python
  # faultrank asks git what changed. Given names, pre-commit would split them over several runs.
  pass_filenames: false
  # No stage is named, since pre-commit 3.0 refuses `pre-commit` and 4 warns of `commit`. The hook
  # is kept from the others by their files: a commit's message, or none.
  exclude: /[A-Z_]+MSG$
  # Or warnings, and the news that nothing was compared, would be hidden behind "Passed".
  verbose: true
