"""The HTTP server behind `lisa serve`. It needs the `serve` extra.

A request passes through these modules in order:

    connections   drops a client that stalls
    hosts         refuses a foreign Host header
    limits        reads the body, refuses too much work, and cancels it if the client leaves
    app           has the routes, with those in `page_routes` and `tf_serving_routes`
    scheduler     shares the model between requests, one batch at a time
"""
