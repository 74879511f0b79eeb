"""What pair files and feature tables share: files to named columns, and cells to labels and numbers."""
