"""One way through for records: readers give batches, a judge scores them, and sinks take them."""
