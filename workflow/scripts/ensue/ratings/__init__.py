"""Human evaluation: sheets for raters, the keys to them, and the answers that come back."""
