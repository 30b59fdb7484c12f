/** For the command and the action, but never the library. A signal ends the run with the usual exit status. */
export function ownProcess(): void {
  for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(status));
  }
}
