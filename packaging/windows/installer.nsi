; The per-user installer: it asks for no administrator and writes only to the user's own folders and registry.
; archives.py defines APP, OUT, VERSION, ICON and TARGET.

Target ${TARGET}
Name "foldgui"
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor lzma ; not /SOLID, which would unpack everything a second time into TEMP

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\foldgui"
!define CLASSES "Software\Classes"
!define KIND "foldgui.project"

InstallDir "$LOCALAPPDATA\Programs\foldgui"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "foldgui"
VIAddVersionKey /LANG=0 "FileDescription" "foldgui setup"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\foldgui.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "SimpChinese"

LangString RUNNING ${LANG_ENGLISH} "Close foldgui, then try again."
LangString RUNNING ${LANG_SIMPCHINESE} "请先关闭 foldgui，然后重试。"
LangString TAKEN ${LANG_ENGLISH} "$INSTDIR holds other files. Choose an empty folder."
LangString TAKEN ${LANG_SIMPCHINESE} "$INSTDIR 中有其他文件。请选择一个空文件夹。"

!macro Refuse why
  MessageBox MB_OK|MB_ICONSTOP "${why}" /SD IDOK
  SetErrorLevel 2
  Abort
!macroend

; By name, never the whole folder: students may have saved their work in it.
!macro RemoveApp
  ClearErrors
  Delete "$INSTDIR\foldgui.exe"
  ${IfNot} ${Errors}
    Delete "$INSTDIR\foldgui-cli.exe"
  ${EndIf}
  ${If} ${FileExists} "$INSTDIR\foldgui.exe"
  ${OrIf} ${FileExists} "$INSTDIR\foldgui-cli.exe"
    !insertmacro Refuse "$(RUNNING)"
  ${EndIf}
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\LICENSE.txt"
!macroend

Section
  ${If} ${FileExists} "$INSTDIR\_internal\foldgui\*.*"
    !insertmacro RemoveApp ; an older version's libraries would be loaded among the new ones
  ${ElseIf} ${FileExists} "$INSTDIR\_internal\*.*"
  ${OrIf} ${FileExists} "$INSTDIR\licences\*.*"
  ${OrIf} ${FileExists} "$INSTDIR\LICENSE.txt"
    !insertmacro Refuse "$(TAKEN)"
  ${EndIf}

  ClearErrors
  SetOutPath "$INSTDIR"
  File /r "${APP}\*" ; makensis on Windows splits a path only at a backslash
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ${If} ${Errors}
    SetErrorLevel 2
    Abort
  ${EndIf}

  SetOutPath "$DOCUMENTS" ; the shortcut's working folder
  CreateShortcut "$SMPROGRAMS\foldgui.lnk" "$INSTDIR\foldgui.exe"
  WriteRegStr HKCU "${CLASSES}\.foldgui" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "foldgui project"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\foldgui.exe,0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\foldgui.exe" "%1"'
  ${RefreshShellIcons}

  WriteRegStr HKCU "${LISTING}" "DisplayName" "foldgui"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\foldgui.exe"
  WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0
SectionEnd

Section "Uninstall"
  !insertmacro RemoveApp
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\foldgui.lnk"
  DeleteRegKey HKCU "${CLASSES}\.foldgui"
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
  DeleteRegKey HKCU "${LISTING}"
  ${RefreshShellIcons}
SectionEnd
