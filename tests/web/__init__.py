"""The page in a real browser, with axe-core, at 1366x650, 390x720, 360x640 and 740x340.

The browser is `DREY_TEST_BROWSER`, or Chromium, its headless shell or Chrome on PATH, or else
Playwright's own. `-m long` runs the long journeys, and `-m slow` more cases of them and the main
paths in Firefox, which must be on PATH. `python -m tests.web.screenshots` retakes docs/images, and
`python -m benchmarks.page` times the cut and the check.
"""
