"""One reader per input format, with cleaning and segmentation."""
