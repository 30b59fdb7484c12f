apiVersion: v2
name: wiki
description: The same wiki, tidied. It installs, and no existing install survives the upgrade
version: 1.5.0
