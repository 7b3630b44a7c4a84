/* Rust's standard library takes its random bytes from ProcessPrng in bcryptprimitives.dll. Windows 10
 * has that library, but Wine 8 does not, so the tests under Wine use this in its place. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T len) {
  return RtlGenRandom(bytes, (ULONG)len);
}
