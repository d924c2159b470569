# Publishes the live site on GitHub Pages. See docs/live-site.md.
name: Live site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

env:
  # Add --only-mine or --no-solutions here.
  SITE_OPTIONS: ""

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/pltool
          key: runtime-${{ hashFiles('pltool/_live/runtime/**') }}
      - run: python -m pip install --editable .
      - name: Write the site, with the lessons in course/ if there is such a folder
        run: |
          read -ra options <<< "$SITE_OPTIONS"
          if [ -d course ]; then options+=(--lessons course); fi
          pltool site --live --out site "${options[@]}"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v4
