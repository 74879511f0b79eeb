"""The sections of the page. Each has `measure(plan)`, which gives JSON data, and `page(figures)`."""
