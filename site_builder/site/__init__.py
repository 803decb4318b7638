"""From a digest to the files of its site: plan the pages, render them, and publish them."""
