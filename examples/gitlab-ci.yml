# Add to .gitlab-ci.yml, replace OWNER, and add a schedule under Build > Pipeline schedules.
faultrank:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"
  variables:
    GIT_STRATEGY: clone # a reused checkout may be shallow
    GIT_DEPTH: "0" # all history and tags
    FAULTRANK_CACHE_DIR: $CI_PROJECT_DIR/.faultrank-cache
  cache:
    key: faultrank
    paths: [.faultrank-cache]
  script:
    - pip install --quiet git+https://github.com/OWNER/faultrank
    - faultrank report -o report.html -o gl-code-quality-report.json
  artifacts:
    paths: [report.html]
    reports:
      codequality: gl-code-quality-report.json
