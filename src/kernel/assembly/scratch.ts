// The memory that each thread has to itself. Globals belong to one instance of the module, and so to one thread.

export let scratch: usize = 0;

export function useScratch(address: usize): void {
  scratch = address;
}
