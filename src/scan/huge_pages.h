/* Moves the loaded signatures onto huge pages. Each scan forks the scanner, and a fork copies an
 * entry for every page: for a gigabyte, that is 262,144 small pages or 512 huge ones. The matcher
 * misses the TLB less often too. */
#pragma once

/* Where the kernel has no huge pages to give, the memory stays as it is. */
void huge_pages_collapse(void);
