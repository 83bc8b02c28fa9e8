"""Starts Debian's Chromium without a window."""

from selenium import webdriver


def start():
    options = webdriver.ChromeOptions()
    # Chromium's own sandbox does not start as root, which is how containers run CI.
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.add_argument("--window-size=1280,900")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver"))
