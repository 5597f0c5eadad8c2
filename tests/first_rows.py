"""After a test that commits, the database is put back to the rows that migrating left in it.

Django's own flush truncates every table and loads the shipped content again, which takes longer
than most of those tests do.
"""

from functools import partial

from django.db import connection, transaction


def remember():
    """Returns the function that puts them back."""
    with connection.cursor() as cursor:
        tables = connection.introspection.django_table_names(only_existing=True)
        # The workers' queue is no model of Django's, and one test's jobs would reach the next.
        tables += {"procrastinate_jobs"} & set(connection.introspection.table_names())
        return partial(_put_back, {table: _rows_of(cursor, table) for table in tables})


def _rows_of(cursor, table):
    cursor.execute(f'SELECT * FROM "{table}"')
    return [column[0] for column in cursor.description], cursor.fetchall()


def _put_back(migrated):
    from moderation import screen

    with transaction.atomic(), connection.cursor() as cursor:
        for table, (columns, rows) in migrated.items():
            if rows and _rows_of(cursor, table) == (columns, rows):
                continue
            cursor.execute(f'DELETE FROM "{table}"')
            if rows:
                names, values = '", "'.join(columns), ", ".join(["%s"] * len(columns))
                cursor.executemany(f'INSERT INTO "{table}" ("{names}") VALUES ({values})', rows)
    screen.forget()
