"""The commit gate: does a change make one of the project's riskiest classes or functions?"""
