/* send-event EVENT COMMAND: starts the command, and at the first byte of input gives it that console
 * event, as Windows does: by a new thread in CtrlRoutine. No Unix signal makes Wine send most. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int main(int count, char **arguments) {
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION child;
    DWORD status = 1;
    if (count != 3 ||
        !CreateProcessA(NULL, arguments[2], NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        return 2;
    }
    getchar();
    void *routine = GetProcAddress(GetModuleHandleA("kernelbase"), "CtrlRoutine");
    void *event = (void *)(INT_PTR)atoi(arguments[1]);
    if (!routine || !CreateRemoteThread(child.hProcess, NULL, 0, routine, event, 0, NULL)) {
        return 3;
    }
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}
