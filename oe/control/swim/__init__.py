"""The controllers for swimming and crawling."""
