/* For Wine only. Qt's Windows plugin imports these colour-profile calls; "no profile" is a fine answer. */

#define NO_PROFILE(name) __declspec(dllexport) void *name(void) { return 0; }

NO_PROFILE(CloseColorProfile)
NO_PROFILE(GetColorProfileFromHandle)
NO_PROFILE(OpenColorProfileW)
NO_PROFILE(WcsCreateIccProfile)
