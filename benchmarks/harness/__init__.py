"""What benchmarks and tests share: options, reports, a real server and a browser."""
