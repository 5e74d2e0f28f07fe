@echo off
rem Set up .venv if need be, then run `oe` with the same arguments.
setlocal
set "prepare=%~dp0.ci\prepare_venv.py"
set "found="
call :try "%~dp0.venv\Scripts\python.exe"
if defined PYTHON call :try "%PYTHON%"
if not defined PYTHON for %%v in (3.14 3.13 3.12 3.11) do call :try py -%%v
if not defined PYTHON call :try python
if not defined found goto no_python
%found% "%prepare%" play
if not "%errorlevel%"=="0" goto failed
"%~dp0.venv\Scripts\python.exe" -P -m game %*
if not "%errorlevel%"=="0" goto failed
exit /b 0

:try
if defined found exit /b
%* "%prepare%" >nul 2>nul
if "%errorlevel%"=="0" set found=%*
exit /b

:no_python
echo OE needs a Python from 3.11 to 3.14. Install one, or set PYTHON to its path. 1>&2
cmd /c exit 1

:failed
set "status=%errorlevel%"
rem After a double-click, the window would close before the message could be read.
if "%~1"=="" pause
exit /b %status%
