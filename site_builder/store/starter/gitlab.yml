# Written by `papershelf init --ci gitlab`. For a daily update, add a pipeline schedule under Build > Pipeline schedules.
# To keep what is fetched, store a project access token with the role Maintainer and the write_repository scope
# in the masked variable DIGEST_PUSH_TOKEN.
# For an edition each week, give the schedule a variable EDITION_DAY such as Fri.
# For better related papers and recommendations, set a variable EMBEDDINGS to any value.
default:
  image: python:3.12
  before_script:
    - |
      python -m pip install @SOURCE@
    - mkdir -p inbox

preview:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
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
    - |
      if [ "$(LC_ALL=C date -u +%a)" = "${EDITION_DAY:-never}" ]; then
        papershelf edition new "$(date -u +%G-w%V)" --publish || echo "No edition was made."
      fi
    - |
      push_content() {
        remote="${CI_SERVER_URL%%://*}://oauth2:$DIGEST_PUSH_TOKEN@${CI_SERVER_URL#*://}/$CI_PROJECT_PATH.git"
        # Somebody may have pushed in the meantime.
        for _ in 1 2 3; do
          git push --push-option=ci.skip "$remote" "HEAD:$CI_COMMIT_BRANCH" && return
          git pull --no-rebase --no-commit "$remote" "$CI_COMMIT_BRANCH" || git rev-parse --quiet --verify MERGE_HEAD || return
          papershelf reconcile || return
          git add --all content
          git commit --quiet --allow-empty --message "Merge what was pushed in the meantime" || return
        done
        git push --push-option=ci.skip "$remote" "HEAD:$CI_COMMIT_BRANCH"
      }
      git add --all content
      if [ -n "${DIGEST_PUSH_TOKEN:-}" ] && ! git diff --cached --quiet; then
        git config user.name Papershelf
        git config user.email "papershelf@$CI_SERVER_HOST"
        git commit --quiet --message "Update the digest"
        if ! push_content; then
          echo "The content could not be pushed. The site is built all the same."
          touch .papershelf-unsaved
          # After a conflict, it is built from what was pushed in the meantime.
          git reset --quiet --hard "$(git rev-parse --quiet --verify MERGE_HEAD || echo HEAD)"
        fi
      fi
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
    paths: [public, content/fetched.tsv, content/failing.tsv, .papershelf-unsaved]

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
