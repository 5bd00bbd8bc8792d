// Stands in for signal-exit in the bundles. The locking library would use it to take over the host's signals, only to
// remove at exit a lock that goes stale by itself.
module.exports = () => {};
