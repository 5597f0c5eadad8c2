"""An export's files, as the site writes them and as an import or a notebook reads them."""
