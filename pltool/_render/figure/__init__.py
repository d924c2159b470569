"""One panel at one round, as a still figure for print.

A view becomes a `Drawing`, with every label placed. Plotly shows that, and Matplotlib, which needs
no browser, writes it as a file.
"""
