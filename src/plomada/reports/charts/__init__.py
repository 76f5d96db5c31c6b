"""These modules draw charts as Vega-Lite specifications."""
