@echo off
"%~dp0python\python.exe" "%~dp0python\start.py" %*
exit /b %errorlevel%
