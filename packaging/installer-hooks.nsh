; What Tauri's NSIS installer does not do by itself. This comes before that script's own definitions.

!include LogicLib.nsh
!include WinMessages.nsh

!define RUN_KEY "Software\Microsoft\Windows\CurrentVersion\Run"
!define RUN_VALUE "A2A Runtime"

; An upgrade may run the old uninstaller, which deletes the value. No hook comes before that, but this does.
Var StartedAtLogin
!define MUI_CUSTOMFUNCTION_GUIINIT NoteStartAtLogin
Function NoteStartAtLogin
  ReadRegStr $StartedAtLogin HKCU "${RUN_KEY}" "${RUN_VALUE}"
FunctionEnd

; A running program's file cannot be replaced, only renamed. It runs on, with its tasks, until it is restarted.
Var AsideEnding
!macro SetProgramsAside
  System::Call "kernel32::GetTickCount() i .s"
  Pop $AsideEnding
  StrCpy $AsideEnding "$AsideEnding.replaced"
  Rename "$INSTDIR\a2a-tray.exe" "$INSTDIR\a2a-tray.exe.$AsideEnding"
  Rename "$INSTDIR\a2a-runtime.exe" "$INSTDIR\a2a-runtime.exe.$AsideEnding"
  ClearErrors
!macroend

!macro PutBack PROGRAM
  ${If} ${FileExists} "$INSTDIR\${PROGRAM}.$AsideEnding"
    Delete "$INSTDIR\${PROGRAM}"
    Rename "$INSTDIR\${PROGRAM}.$AsideEnding" "$INSTDIR\${PROGRAM}"
  ${EndIf}
!macroend

; As on a full disk.
Function .onInstFailed
  !insertmacro PutBack a2a-tray.exe
  !insertmacro PutBack a2a-runtime.exe
FunctionEnd

!macro ChangePath COMMAND
  nsExec::Exec '"$INSTDIR\a2a-runtime.exe" ${COMMAND}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro NSIS_HOOK_PREINSTALL
  !insertmacro SetProgramsAside
!macroend

!macro NSIS_HOOK_POSTINSTALL
  ; Those that still run go at the next upgrade.
  Delete "$INSTDIR\*.replaced"
  ${If} $StartedAtLogin != ""
    WriteRegStr HKCU "${RUN_KEY}" "${RUN_VALUE}" '"$INSTDIR\a2a-tray.exe" --hidden'
  ${EndIf}
  !insertmacro ChangePath __add-to-path
  ; Not awaited, since it may wait for a task.
  ExecShell "open" "$INSTDIR\a2a-runtime.exe" "restart" SW_HIDE
  ClearErrors
!macroend

!macro NSIS_HOOK_PREUNINSTALL
  !insertmacro ChangePath __remove-from-path
  ; An upgrade runs the uninstaller where it lies. The user's own run is from a copy.
  ${If} $EXEDIR == $INSTDIR
    !insertmacro SetProgramsAside
  ${EndIf}
  Delete "$INSTDIR\*.replaced"
  ClearErrors
!macroend
