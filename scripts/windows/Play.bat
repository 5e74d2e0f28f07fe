@echo off
if not exist "%~dp0python\python.exe" goto packed
echo Starting OE. Leave this window open while you play.
"%~dp0python\python.exe" "%~dp0python\start.py" %*
if not "%errorlevel%"=="0" pause
exit /b

:packed
echo Unpack the zip first: right-click it, and choose Extract All. Then open Play in the new folder.
pause
