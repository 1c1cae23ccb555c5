"""Interactive figures. Each runs in the browser, so it works in JupyterLab and in the book."""
