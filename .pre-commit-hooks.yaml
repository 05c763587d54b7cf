- id: faultrank
  name: faultrank
  description: Stops a commit that makes a class or function one of the project's most complex.
  entry: faultrank check
  language: python
  # faultrank asks git what changed. Given names, pre-commit would split them over several runs.
  pass_filenames: false
  always_run: true
  # Or warnings, and the news that nothing was compared, would be hidden behind "Passed".
  verbose: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
