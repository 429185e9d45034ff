; Stands in for Tauri's installer: it calls the hooks in the same order, and an upgrade runs the old uninstaller first.

Unicode true
Target amd64-unicode
SetCompress off
RequestExecutionLevel user
AutoCloseWindow true
OutFile "${OUTPUT}"

!include MUI2.nsh
!include "../../packaging/installer-hooks.nsh"

Page custom UninstallTheOldOne
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Function UninstallTheOldOne
  ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
FunctionEnd

Section Install
  SetOutPath $INSTDIR
  !insertmacro NSIS_HOOK_PREINSTALL
  FileOpen $0 "$INSTDIR\a2a-tray.exe" w
  FileClose $0
  ${If} ${FileExists} "$INSTDIR\fail"
    Abort
  ${EndIf}
  File "${PROGRAM}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  !insertmacro NSIS_HOOK_POSTINSTALL
SectionEnd

Section Uninstall
  !insertmacro NSIS_HOOK_PREUNINSTALL
  Delete "$INSTDIR\a2a-tray.exe"
  Delete "$INSTDIR\a2a-runtime.exe"
  DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "A2A Runtime"
SectionEnd
