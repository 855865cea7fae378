"""The Python that runs in a reader's browser, under Pyodide, and answers the page."""
