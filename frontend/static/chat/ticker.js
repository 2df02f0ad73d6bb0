// Runs as a worker. Browsers slow a hidden page's timers to one a minute, but not a worker's.
setInterval(() => postMessage(null), 500);
