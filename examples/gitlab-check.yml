# Add to .gitlab-ci.yml, and replace OWNER.
faultrank-check:
  image: python:3.13
  rules:
    - if: $CI_MERGE_REQUEST_IID
    # The Code Quality widget needs a report from the target branch too. That one is empty.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: clone # a reused checkout may be shallow
    GIT_DEPTH: "0"
  script:
    - pip install --quiet git+https://github.com/OWNER/faultrank
    # A merged-results pipeline tests a merge with the target's tip, so that tip is the base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}}
    - faultrank check --from-ref "$base" --format gitlab -o faultrank-check.json
  artifacts:
    when: always
    reports:
      codequality: faultrank-check.json
