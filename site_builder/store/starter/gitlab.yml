# Written by `papershelf init --ci gitlab`. For a daily update, add a pipeline schedule under Build > Pipeline schedules.
# To keep what is fetched and to send editions, store a project access token with the role Maintainer and the
# write_repository scope in the masked and protected variable DIGEST_PUSH_TOKEN.
# Store each channel's variables, such as PAPERSHELF_SLACK_URL, masked, protected and for the environment `readers`.
# For a scheduled edition, set EDITION_DAY to daily, a weekday such as Fri, or a day of the month such as 1.
# It is left as a draft, unless EDITION_UNREAD is true.
# For better related papers and recommendations, set a variable EMBEDDINGS to any value.
default:
  image: python:3.12
  before_script:
    - |
      python -m pip install @SOURCE@
    - mkdir -p inbox

# Git pushes with the token, and starts no pipeline by that.
.may_push: &may_push |
  if [ -n "${DIGEST_PUSH_TOKEN:-}" ]; then
    export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=push.pushOption GIT_CONFIG_VALUE_0=ci.skip GIT_CONFIG_KEY_1=remote.origin.pushurl
    export GIT_CONFIG_VALUE_1="${CI_SERVER_URL%%://*}://oauth2:$DIGEST_PUSH_TOKEN@${CI_SERVER_URL#*://}/$CI_PROJECT_PATH.git"
  fi

preview:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - papershelf ci check --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - papershelf ingest inbox
    - papershelf build --default-base-url "$CI_PAGES_URL"
    - papershelf check

publish:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: publish
  script:
    - papershelf ingest inbox || find inbox -type f ! -path '*/.*' ! -name cite.bib -exec papershelf ingest {} \;
    - papershelf fetch --remember-failures || echo "A source failed. The next run catches up on it."
    - timeout 10m papershelf enrich || echo "Not all papers were looked up. The next run goes on."
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then papershelf ci edition || echo "No edition was made."; fi
    - *may_push
    - if [ -n "${DIGEST_PUSH_TOKEN:-}" ]; then papershelf ci save content || touch .papershelf-unsaved; fi
    - if [ -n "${DIGEST_PUSH_TOKEN:-}" ] && [ ! -e .papershelf-unsaved ]; then papershelf ci readme || echo "The README was not updated."; fi
    - git rev-parse HEAD > .papershelf-deployed
    - |
      if [ -n "${EMBEDDINGS:-}" ]; then
        python -m pip install @EMBEDDINGS@
        HF_HOME=.papershelf-vectors/models papershelf embed || echo "Some papers have no vector."
      fi
    - papershelf build --default-base-url "$CI_PAGES_URL"
    - papershelf check
  cache:
    key: vectors
    paths: [.papershelf-vectors]
  pages: true
  artifacts:
    paths: [public, content/fetched.tsv, content/failing.tsv, .papershelf-deployed, .papershelf-unsaved]

# Editions go out once their pages are up.
send:
  stage: .post
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: send
  environment: {name: readers, action: access}
  script:
    - if [ -e .papershelf-unsaved ]; then exit 0; fi
    - git fetch --quiet origin "$(cat .papershelf-deployed)"
    - git checkout --quiet --force FETCH_HEAD
    - *may_push
    - if [ "$CI_PIPELINE_SOURCE" = push ]; then since=$CI_COMMIT_BEFORE_SHA; else since=$CI_COMMIT_SHA; fi
    - papershelf ci send --since "$since" --default-base-url "$CI_PAGES_URL"

# Once the site is published, a push that was refused fails the pipeline.
saved:
  stage: .post
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $DIGEST_PUSH_TOKEN
  inherit:
    default: [image]
  script:
    - |
      if [ -e .papershelf-unsaved ]; then
        echo "The content was not pushed. Check that DIGEST_PUSH_TOKEN is valid and may push to this branch."
        exit 1
      fi

# Once the site is published, a source that has failed for three days fails the pipeline.
sources:
  stage: .post
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - papershelf sources
