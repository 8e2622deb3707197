# Fails a pull request that makes the Fruitbots bot in the folder `bot` weaker.
# Copy it to .github/workflows/ in the bot's repository. docs/guides/compare.md#in-ci explains it.
name: Bot
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      # A pull request is checked out as a merge, whose first parent is the branch that it would change.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      # Set the variable LUDUS_REPOSITORY to the OWNER/NAME under which you have Ludus on GitHub.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.LUDUS_REPOSITORY }}
          path: ludus
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: ludus/ludus gate fruitbots new=git:HEAD:bot old=git:HEAD~1:bot --max-time 10m
